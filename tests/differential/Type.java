package differential;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The type of a generated value. Variables of reference types are never null, and arrays have 8 elements or more. */
record Type(String name, Type element) {
    static final Type BOOLEAN = named("boolean"), BYTE = named("byte"), CHAR = named("char"), SHORT = named("short"),
            INT = named("int"), LONG = named("long"), FLOAT = named("float"), DOUBLE = named("double"),
            BASE = named("Base"), SHAPE = named("Shape");
    static final List<Type> NUMBERS = List.of(BYTE, CHAR, SHORT, INT, LONG, FLOAT, DOUBLE);
    static final List<Type> ELEMENTS = Stream.concat(NUMBERS.stream(), Stream.of(BOOLEAN, BASE)).toList();

    private static Type named(String name) {
        return new Type(name, null);
    }

    Type array() {
        return new Type(name + "[]", this);
    }

    boolean isFloating() {
        return this == FLOAT || this == DOUBLE;
    }

    /** The instance field of Base, or with a prefix a static field, that has this type. */
    String field() {
        return name.toLowerCase(Locale.ROOT).replace("[]", "Array") + "Value";
    }

    @Override
    public String toString() {
        return name;
    }
}
