package apps;

import java.io.IOException;
import java.util.Random;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.IntPoint;
import org.apache.lucene.document.NumericDocValuesField;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.queryparser.classic.QueryParser;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.Sort;
import org.apache.lucene.search.SortField;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.MMapDirectory;
import support.Checksum;
import support.Parallel;
import support.Report;
import support.Resources;
import support.Text;

/** Lucene indexes into mapped files, merges and searches. Scale: batches of 100 documents, each with a search job. */
public final class Lucene {
    private static final int BATCH = 100;
    private static final int MAX_SEARCH_JOBS = 400;
    private static final String[] QUERIES = {"%s", "%s AND %s", "%s OR title:%s", "\"%s %s\"~3", "%s -%s", "%s*"};
    /** Ties go by our own number, because Lucene's depends on which thread indexed first. */
    private static final Sort ORDER = new Sort(SortField.FIELD_SCORE, new SortField("id", SortField.Type.LONG));

    public static void main(String[] args) throws Exception {
        int batches = Integer.parseInt(args[0]);
        Analyzer analyzer = new EnglishAnalyzer();
        IndexWriterConfig config = new IndexWriterConfig(analyzer).setCommitOnClose(false);
        try (Resources.Scratch scratch = Resources.scratch();
             Directory directory = new MMapDirectory(scratch.path());
             IndexWriter writer = new IndexWriter(directory, config)) {
            Parallel.run(batches, batch -> index(writer, batch));
            writer.forceMerge(1);
            try (DirectoryReader reader = DirectoryReader.open(writer)) {
                IndexSearcher searcher = new IndexSearcher(reader);
                Report.result("terms", reader.getSumTotalTermFreq("body"));
                // A search costs more on a larger index, so the cap keeps the time linear in the scale.
                int jobs = Math.min(batches, MAX_SEARCH_JOBS);
                Report.result("hits", Parallel.run(jobs, job -> search(searcher, analyzer, new Random(~job))));
            }
        }
    }

    private static long index(IndexWriter writer, int batch) throws IOException {
        Random random = new Random(batch);
        for (int i = 0; i < BATCH; i++) {
            Document document = new Document();
            document.add(new NumericDocValuesField("id", batch * BATCH + i));
            document.add(new IntPoint("year", random.nextInt(200)));
            document.add(new TextField("title", Text.words(random, 5), Field.Store.YES));
            document.add(new TextField("body", Text.words(random, 20 + random.nextInt(80)), Field.Store.NO));
            writer.addDocument(document);
        }
        return BATCH;
    }

    private static long search(IndexSearcher searcher, Analyzer analyzer, Random random) throws Exception {
        QueryParser parser = new QueryParser("body", analyzer);
        Checksum checksum = new Checksum();
        for (String form : QUERIES) {
            Query query = parser.parse(form.formatted(Text.word(random), Text.word(random)));
            checksum.add(searcher.count(query));
            for (ScoreDoc hit : searcher.search(query, 3, ORDER).scoreDocs) {
                checksum.add(searcher.storedFields().document(hit.doc).get("title"));
            }
        }
        return checksum.add(searcher.count(IntPoint.newRangeQuery("year", 50, 50 + random.nextInt(100)))).value();
    }
}
