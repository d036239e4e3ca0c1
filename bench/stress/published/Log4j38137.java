package published;

import org.apache.log4j.AsyncAppender;
import org.apache.log4j.Logger;
import org.apache.log4j.spi.LoggingEvent;
import org.apache.log4j.varia.NullAppender;
import support.Race;

/** Log4j bug 38137: AsyncAppender's notify wakes another producer instead of the dispatcher. */
public final class Log4j38137 {
    public static void main(String[] arguments) throws Exception {
        Logger logger = Logger.getLogger("events");
        AsyncAppender appender = new AsyncAppender();
        appender.setBufferSize(1);
        appender.addAppender(new NullAppender());
        Race.Task producer = () -> {
            for (int i = 0; i < 2; i++) {
                appender.append(new LoggingEvent("", logger, logger.getEffectiveLevel(), "", null));
            }
        };
        Race.run(producer, producer, producer);
        appender.close();
    }
}
