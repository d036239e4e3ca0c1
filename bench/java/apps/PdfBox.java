package apps;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Random;
import org.apache.fontbox.ttf.TTFParser;
import org.apache.fontbox.ttf.TrueTypeFont;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.io.RandomAccessReadBuffer;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageContentStream;
import org.apache.pdfbox.pdmodel.font.PDFont;
import org.apache.pdfbox.pdmodel.font.PDType0Font;
import org.apache.pdfbox.text.PDFTextStripper;
import support.Parallel;
import support.Report;
import support.Text;

/** PDFBox writes documents with an embedded font, parses them and extracts the text. Scale: pages. */
public final class PdfBox {
    /** Comes with PDFBox, so the fonts of the machine play no part. */
    private static final String FONT = "/org/apache/pdfbox/resources/ttf/LiberationSans-Regular.ttf";
    private static final int PAGES_PER_DOCUMENT = 8;

    public static void main(String[] args) throws Exception {
        int pages = Integer.parseInt(args[0]);
        Report.result("text", Parallel.run((pages + PAGES_PER_DOCUMENT - 1) / PAGES_PER_DOCUMENT, index -> {
            byte[] pdf = write(new Random(index), Math.min(PAGES_PER_DOCUMENT, pages - index * PAGES_PER_DOCUMENT));
            try (PDDocument document = Loader.loadPDF(pdf)) {
                return new PDFTextStripper().getText(document).hashCode();
            }
        }));
    }

    private static byte[] write(Random random, int pages) throws IOException {
        try (PDDocument document = new PDDocument();
             InputStream fontFile = PDDocument.class.getResourceAsStream(FONT);
             TrueTypeFont outlines = new TTFParser().parse(new RandomAccessReadBuffer(fontFile))) {
            outlines.setEnableGsub(false);
            PDFont font = PDType0Font.load(document, outlines, true);
            for (int i = 0; i < pages; i++) {
                PDPage page = new PDPage();
                document.addPage(page);
                try (PDPageContentStream content = new PDPageContentStream(document, page)) {
                    content.beginText();
                    content.setFont(font, 10);
                    content.newLineAtOffset(50, 740);
                    for (int line = 0; line < 30; line++) {
                        content.showText(Text.words(random, 8));
                        content.newLineAtOffset(0, -14);
                    }
                    content.endText();
                }
            }
            ByteArrayOutputStream pdf = new ByteArrayOutputStream();
            document.save(pdf);
            return pdf.toByteArray();
        }
    }
}
