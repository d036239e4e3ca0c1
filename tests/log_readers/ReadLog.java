import com.microsoft.gctoolkit.event.generational.FullGC;
import com.microsoft.gctoolkit.event.generational.GenerationalGCPauseEvent;
import com.microsoft.gctoolkit.event.jvm.JVMEvent;
import com.microsoft.gctoolkit.io.SingleGCLogFile;
import com.microsoft.gctoolkit.message.ChannelName;
import com.microsoft.gctoolkit.message.JVMEventChannel;
import com.microsoft.gctoolkit.message.JVMEventChannelListener;
import com.microsoft.gctoolkit.parser.UnifiedGenerationalParser;
import com.tagtraum.perf.gcviewer.imp.DataReaderFacade;
import com.tagtraum.perf.gcviewer.model.GCEvent;
import com.tagtraum.perf.gcviewer.model.GcResourceFile;
import java.nio.file.Path;

/** Prints the kind, the seconds and the kilobytes left of each pause that the named reader finds in a log. */
public final class ReadLog {
    public static void main(String[] args) throws Exception {
        if (args[0].equals("GCViewer")) {
            readWithGcViewer(args[1]);
        } else {
            readWithGcToolKit(args[1]);
        }
    }

    static void print(boolean isFull, double seconds, long kilobytes) {
        System.out.println((isFull ? "full " : "young ") + seconds + " " + kilobytes);
    }

    static void readWithGcViewer(String path) throws Exception {
        new DataReaderFacade().loadModel(new GcResourceFile(path)).getStopTheWorldEvents().forEachRemaining(event -> {
            if (event instanceof GCEvent pause) {
                print(pause.isFull(), pause.getPause(), pause.getPostUsed());
            }
        });
    }

    static void readWithGcToolKit(String path) throws Exception {
        SingleGCLogFile log = new SingleGCLogFile(Path.of(path));
        UnifiedGenerationalParser parser = new UnifiedGenerationalParser();
        if (!parser.accepts(log.diary())) {
            throw new AssertionError("GCToolKit does not know the collector");
        }
        parser.diary(log.diary());
        parser.publishTo(new JVMEventChannel() {
            @Override
            public void publish(ChannelName channel, JVMEvent event) {
                if (event instanceof GenerationalGCPauseEvent pause) {
                    print(pause instanceof FullGC, pause.getDuration(), pause.getHeap().getOccupancyAfterCollection());
                }
            }

            @Override
            public void registerListener(JVMEventChannelListener listener) {}

            @Override
            public void close() {}
        });
        log.stream().forEach(parser::receive);
    }
}
