/** A module for the JDK's tools to work on. */
module greeter {
    requires transitive java.logging;

    exports greeter;
}
