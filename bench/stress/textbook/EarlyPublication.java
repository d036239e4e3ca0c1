package textbook;

import support.Race;

/** An object is published before it is filled in. */
public final class EarlyPublication {
    private int port;
    private volatile EarlyPublication published;

    public static void main(String[] arguments) throws Exception {
        EarlyPublication registry = new EarlyPublication();
        Race.run(() -> {
            EarlyPublication settings = new EarlyPublication();
            if (!Race.isRepaired(arguments)) {
                registry.published = settings;
            }
            settings.port = 80;
            registry.published = settings;
        }, () -> {
            EarlyPublication seen = registry.published;
            Race.check(seen == null || seen.port == 80, "the settings are half made");
        });
    }
}
