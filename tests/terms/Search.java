import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import java.util.function.UnaryOperator;
import java.util.stream.*;
import org.apache.lucene.analysis.*;
import org.apache.lucene.analysis.standard.StandardTokenizer;
import org.apache.lucene.analysis.synonym.*;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.util.*;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.queryparser.classic.QueryParser;
import org.apache.lucene.search.*;
import org.apache.lucene.store.ByteBuffersDirectory;

/**
 * Indexes and searches with Lucene. Each line of input is a command and its arguments, parted by
 * tabs, and gets one line in answer. A filter is its name and its options, parted by spaces. It
 * follows the standard tokenizer, and finds its files in the folder that the program is given.
 */
class Search {
    static Path folder;
    static IndexSearcher searcher;
    static QueryParser parser;

    public static void main(String[] arguments) throws Exception {
        folder = Path.of(arguments[0]);
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        var output = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        for (String line; (line = input.readLine()) != null; ) {
            List<String> fields = List.of(line.split("\t", -1));
            try {
                output.println(answer(fields.get(0), fields.get(1), fields.subList(2, fields.size())));
            } catch (java.text.ParseException refusal) {
                output.println("refused: " + refusal.getCause().getMessage());
            }
        }
    }

    static String answer(String command, String first, List<String> rest) throws Exception {
        switch (command) {
            case "index": // A file with a document on each line, and the filters.
                var directory = new ByteBuffersDirectory();
                try (var writer = new IndexWriter(directory, new IndexWriterConfig(analyzer(rest)))) {
                    for (String text : Files.readAllLines(folder.resolve(first))) {
                        writer.addDocument(List.of(new TextField("text", text, Field.Store.NO)));
                    }
                }
                searcher = new IndexSearcher(DirectoryReader.open(directory));
                return "";
            case "parser": // Whether a synonym of several words is a phrase, and the filters.
                parser = new QueryParser("text", analyzer(rest));
                parser.setSplitOnWhitespace(false);
                parser.setAutoGenerateMultiTermSynonymsPhraseQuery(Boolean.parseBoolean(first));
                return "";
            case "search": // How many documents to give, and queries. Tabs part their results.
                StringJoiner results = new StringJoiner("\t");
                for (String query : rest) {
                    TopDocs found = searcher.search(parse(query), Integer.parseInt(first));
                    results.add(Arrays.stream(found.scoreDocs)
                            .map(hit -> String.valueOf(hit.doc))
                            .collect(Collectors.joining(" ")));
                }
                return results.toString();
            case "terms": // Queries. Tabs part the terms that each searches for.
                StringJoiner searched = new StringJoiner("\t");
                for (String query : Stream.concat(Stream.of(first), rest.stream()).toList()) {
                    Set<Term> terms = new TreeSet<>();
                    parse(query).visit(QueryVisitor.termCollector(terms));
                    searched.add(terms.stream().map(Term::text).collect(Collectors.joining(" ")));
                }
                return searched.toString();
            case "tokens": // Of a text, in order.
                List<String> tokens = new ArrayList<>();
                try (TokenStream stream = parser.getAnalyzer().tokenStream("text", first)) {
                    CharTermAttribute token = stream.addAttribute(CharTermAttribute.class);
                    for (stream.reset(); stream.incrementToken(); ) tokens.add(token.toString());
                    stream.end();
                }
                return String.join(" ", tokens);
            default:
                throw new IllegalArgumentException(command);
        }
    }

    static Query parse(String typed) throws Exception {
        return parser.parse(QueryParser.escape(typed));
    }

    static Analyzer analyzer(List<String> filters) throws Exception {
        List<UnaryOperator<TokenStream>> steps = new ArrayList<>();
        for (int at = 0; at < filters.size(); at++) {
            String[] words = filters.get(at).split(" ");
            Map<String, String> options = new HashMap<>();
            for (String option : Arrays.copyOfRange(words, 1, words.length)) {
                options.put(option.split("=")[0], option.split("=")[1]);
            }
            if (words[0].equals("synonym_graph")) {
                // Elasticsearch reads the rules through the filters before, and is not lenient.
                var rules = new SolrSynonymParser(true, true, analyzer(filters.subList(0, at)));
                rules.parse(Files.newBufferedReader(folder.resolve(options.get("synonyms_path"))));
                SynonymMap map = rules.build();
                steps.add(stream -> new SynonymGraphFilter(stream, map, false));
            } else {
                TokenFilterFactory factory = TokenFilterFactory.forName(words[0], options);
                if (factory instanceof ResourceLoaderAware) {
                    var classes = new ClasspathResourceLoader(Search.class);
                    ((ResourceLoaderAware) factory).inform(new FilesystemResourceLoader(folder, classes));
                }
                steps.add(factory::create);
            }
        }
        return new Analyzer() {
            @Override
            protected TokenStreamComponents createComponents(String field) {
                Tokenizer tokenizer = new StandardTokenizer();
                TokenStream stream = tokenizer;
                for (var step : steps) stream = step.apply(stream);
                return new TokenStreamComponents(tokenizer, stream);
            }
        };
    }
}
