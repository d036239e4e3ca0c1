package shop;

import org.springframework.stereotype.Component;

/** Final, with a static method: only an inline mock can stand in for it. */
@Component
public final class Tax {
    static int percent() {
        return 20;
    }

    long added(long cents) {
        return cents + cents * percent() / 100;
    }
}
