package published;

import java.io.StringWriter;
import org.apache.log4j.Logger;
import org.apache.log4j.SimpleLayout;
import org.apache.log4j.WriterAppender;
import support.Race;

/**
 * Log4j bug 41214: a message is rendered under its appender's lock, and its toString logs too.
 * No release of 1.2 mends it, so the repair is the caller's: render first.
 */
public final class Log4j41214 {
    private static final Logger ORDERS = Logger.getLogger("orders");
    private static final Logger AUDIT = Logger.getLogger("audit");

    @Override
    public String toString() {
        AUDIT.debug("an order is shown");
        return "order";
    }

    public static void main(String[] arguments) throws Exception {
        WriterAppender appender = new WriterAppender(new SimpleLayout(), new StringWriter());
        ORDERS.addAppender(appender);
        AUDIT.addAppender(appender);
        Object order = new Log4j41214();
        Race.run(() -> ORDERS.info(Race.isRepaired(arguments) ? order.toString() : order), () -> AUDIT.info("begun"));
    }
}
