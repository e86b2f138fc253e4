"""One short text in each markup that people type, and a small Parquet table."""

import io
import json

import pyarrow
from pyarrow.parquet import write_table

LATEX = r"""% !TEX program = pdflatex
\documentclass[a4paper]{article}
\usepackage[utf8]{inputenc}
\newcommand{\bird}{\textsc{Heron}\xspace}
\newcommand{\norm}[1]{\lVert #1 \rVert}
\title{Marsh notes}
\author{Ana Reed\thanks{Paid.}}
\begin{document}
\maketitle
\section*{Caf\'e life}\label{sec:a}
The \bird eats 5\% % of what?
of all \emph{small
eels}~\citep[p.~3]{key2020}, see \cref{fig:b}.\footnote{Or {so}.} TNF-$\upalpha$ and CO$_2$
rise as $x = \frac{a}{b}$ \[ y^2 \] does.
\begin{align*} a &= \sum_i b \end{align*}
\begin{figure}[htbp]\centering\includegraphics[width=.5\textwidth]{a.png}
\caption[Short]{A \textcolor{red}{wet} otter}\end{figure}
\begin{tabular}{l|p{2cm}} \hline reed & \multicolumn{2}{c}{sedge} \\[2pt] \end{tabular}
\begin{itemize}[noitemsep] \item Set \verb|max_depth%| at \href{https://example.org/a%20b}{home}.
\end{itemize} \input{private}
\begin{thebibliography}{9}\bibitem{key2020} Journal of Fens.\end{thebibliography}
\end{document}
Scraps.
"""
RESTRUCTURED = """\
.. _marsh:

===========
Marsh notes
===========

.. |bird| replace:: grey heron
.. toctree::
   :hidden:

   otters/index

.. A comment
   of two lines.

The |bird| calls :py:meth:`~marsh.Heron.wait` and ``__init__`` [1]_, see :ref:`the
reeds <reed-label>` :doc:`eels` and `our site <https://example.org>`_ or Fenpedia_.

.. function:: wade(depth)
   :noindex:

   :param depth: How far.

   .. made-up:: Take care
      :class: wide

      Mud is soft::

         class_ = 1

.. include:: private.txt
.. raw:: html
   :url: http://127.0.0.1:9/

.. figure:: a.png
   :alt: none

   A wet otter

.. code-block:: python

   wade(2)

.. [1] Or so.
.. _Fenpedia: https://example.org
"""
ASCIIDOC = """\
= Marsh notes
Ana Reed <ana@example.org>
:bird: grey heron
:toc:

// A comment
////
More of it
////
[#waiting.lead]
== Waiting

The {bird} is _very
still_ in `__init__`, see <<reed-label,the reeds>> <<eels>> and
https://example.org[our site^].footnote:[Or so.]

NOTE: Mud is [.red]#soft#. image:a.png[Icon]

include::private.txt[]
ifeval::[{level} > 2]
.A wet otter
image::b.png[Otter,300]
endif::[]

[source,python]
----
wade(2) // {deep}
----

[cols="1,2"]
|===
|reed |sedge
|===
"""
NOTEBOOK = json.dumps(
    {
        "nbformat": 4,
        "cells": [
            {"cell_type": "code", "source": "wade(2)", "outputs": [{"text": ["Warning: wet"]}]},
            {
                "cell_type": "markdown",
                "source": ["# Marsh notes\n", "Eels cost $5 or $6, ", "as $x_i$"],
            },
            {"cell_type": "markdown", "source": "A [wet](a.html) otter $$\\frac{a}{b}$$"},
        ],
    }
)
CHAT = "[3/2/24, 09:15:00] Ana: A heron\nwaits\n[3/2/24, 09:16:00] Ben: \u200eimage omitted\n" * 3
RICH_TEXT = json.dumps(
    {
        "text": ["A ", {"type": "bold", "text": "<@U0123456> caf\xc3\xa9"}],
        "comments": [{"body": {"type": "doc", "content": [{"type": "text", "text": "{code}b"}]}}],
    }
)


def parquet(compression="snappy", **columns):
    write_table(pyarrow.table(columns), saved := io.BytesIO(), 100, compression=compression)
    return saved.getvalue()
