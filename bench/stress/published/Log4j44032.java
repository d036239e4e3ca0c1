package published;

import org.apache.log4j.spi.ThrowableInformation;
import support.Race;

/** Log4j bug 44032: getThrowableStrRep publishes its array before filling it. */
public final class Log4j44032 {
    public static void main(String[] arguments) throws Exception {
        ThrowableInformation information = new ThrowableInformation(new Exception() {
            private static final long serialVersionUID = 1;

            @Override
            public Throwable fillInStackTrace() {
                return this;
            }
        });
        Race.Task reader = () -> Race.check(information.getThrowableStrRep()[0] != null, "a line is null");
        Race.run(reader, reader);
    }
}
