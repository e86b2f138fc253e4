import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.core.KeywordAnalyzer;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.analysis.synonym.SolrSynonymParser;
import org.apache.lucene.util.CharsRef;

/** Prints each mapping that Lucene reads in a synonym file, with its terms kept whole. */
class ReadSynonyms {
    public static void main(String[] arguments) throws Exception {
        Path file = Path.of(arguments[0]);
        SolrSynonymParser usual = new SolrSynonymParser(true, true, new StandardAnalyzer());
        usual.parse(Files.newBufferedReader(file));
        usual.build();

        Analyzer whole = new KeywordAnalyzer();
        new SolrSynonymParser(true, true, whole) {
            @Override
            public void add(CharsRef from, CharsRef to, boolean keepsOriginal) {
                System.out.println(from + "\t" + to);
            }
        }.parse(Files.newBufferedReader(file));
    }
}
