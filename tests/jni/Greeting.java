/** Names the VM that runs it. */
public final class Greeting {
    public static void main(String[] args) {
        System.out.println("Hello from " + System.getProperty("java.vm.name"));
    }
}
