package apps;

import java.io.StringReader;
import java.io.StringWriter;
import java.util.Random;
import javax.xml.transform.Templates;
import javax.xml.transform.stream.StreamResult;
import javax.xml.transform.stream.StreamSource;
import org.apache.xalan.processor.TransformerFactoryImpl;
import support.Parallel;
import support.Report;
import support.Resources;
import support.Text;

/** Xalan turns XML, read by the JDK's parser, into HTML with library.xsl. Scale: documents of 60 books. */
public final class Xalan {
    public static void main(String[] args) throws Exception {
        Templates stylesheet = new TransformerFactoryImpl().newTemplates(source(Resources.text("library.xsl")));
        Report.result("pages", Parallel.run(Integer.parseInt(args[0]), seed -> {
            StringWriter html = new StringWriter();
            stylesheet.newTransformer().transform(source(library(new Random(seed))), new StreamResult(html));
            return html.toString().hashCode();
        }));
    }

    private static StreamSource source(String xml) {
        return new StreamSource(new StringReader(xml));
    }

    private static String library(Random random) {
        StringBuilder xml = new StringBuilder("<library>");
        for (int i = 0; i < 60; i++) {
            xml.append("<book id='" + i + "' year='" + (1900 + random.nextInt(120)) + "' cites='" + random.nextInt(60)
                + "'><title>" + Text.words(random, 3) + "</title><price>" + random.nextInt(90) + ".50</price><about>"
                + Text.words(random, 6) + " <em>" + Text.word(random) + "</em> &amp; more</about></book>");
        }
        return xml.append("</library>").toString();
    }
}
