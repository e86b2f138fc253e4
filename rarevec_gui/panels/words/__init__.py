"""The pages Vectors, One word and Glossary: the list of terms, and the selected one."""
