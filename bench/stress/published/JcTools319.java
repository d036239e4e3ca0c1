package published;

import org.jctools.maps.NonBlockingHashMapLong;
import support.Race;

/** JCTools issue 319: NonBlockingHashMapLong.put returns a value that was put later than its own. */
public final class JcTools319 {
    public static void main(String[] arguments) throws Exception {
        NonBlockingHashMapLong<String> map = new NonBlockingHashMapLong<>();
        String[] replaced = new String[2];
        Race.run(() -> replaced[0] = map.put(5, "a"), () -> replaced[1] = map.put(5, "b"));
        Race.check(map.get(5).equals(replaced[0] == null ? "b" : "a"), "the later put was lost");
    }
}
