package apps;

import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.core.StandardContext;
import support.Checksum;
import support.Parallel;
import support.Report;
import support.Resources;
import support.Text;

/**
 * Embedded Tomcat serves a generated page on loopback. Scale: seconds under wrk, and the times are per request.
 * With -Dwrk=false the JDK's HTTP client is the only load, and the scale is in tens of requests.
 */
public final class Tomcat {
    private static final String LOOPBACK = "127.0.0.1";
    private static final Pattern REQUEST_COUNT = Pattern.compile("(\\d+) requests in");

    @SuppressWarnings("serial")
    private static final class Catalogue extends HttpServlet {
        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
            int page = Integer.parseInt(request.getParameter("page"));
            Random random = new Random(page);
            response.setContentType("text/html;charset=UTF-8");
            response.addCookie(new Cookie("page", Integer.toString(page)));
            PrintWriter out = response.getWriter();
            out.print("<html><body><h1>" + request.getPathInfo() + "</h1><table>");
            for (int row = 0; row < 10; row++) {
                out.print("<tr><td>" + Text.words(random, 3) + "</td><td>" + random.nextInt(1000) + "</td></tr>");
            }
            out.print("</table></body></html>");
        }
    }

    public static void main(String[] args) throws Exception {
        try (Resources.Scratch scratch = Resources.scratch()) {
            org.apache.catalina.startup.Tomcat server = new org.apache.catalina.startup.Tomcat();
            server.setSilent(true);
            server.setBaseDir(scratch.path().toString());
            server.setPort(0);
            Connector connector = server.getConnector();
            connector.setProperty("address", LOOPBACK);
            StandardContext context = (StandardContext) server.addContext("", null);
            // Its search for leaks edits every thread's ThreadLocal table, unlocked, which breaks threads that run on.
            context.setClearReferencesThreadLocals(false);
            server.addServlet("", "catalogue", new Catalogue());
            context.addServletMapping("/catalogue/*", "catalogue");
            server.start();
            try {
                load("http://" + LOOPBACK + ":" + connector.getLocalPort() + "/catalogue/books?page=",
                    Integer.parseInt(args[0]));
            } finally {
                server.stop();
                server.destroy();
            }
        }
    }

    private static void load(String url, int scale) throws Exception {
        boolean useWrk = Boolean.parseBoolean(System.getProperty("wrk", "true"));
        if (useWrk) {
            int warmUpSeconds = Report.WARM ? scale / 2 : 0;
            if (warmUpSeconds > 0) {
                wrk(url, warmUpSeconds);
            }
            long cpuBefore = Report.cpuNanos();
            long wallBefore = System.nanoTime();
            long requests = wrk(url, scale - warmUpSeconds);
            Report.times(System.nanoTime() - wallBefore, Report.cpuNanos() - cpuBefore, requests);
        }
        Report.result("pages", Parallel.run(useWrk ? 10 : 10 * scale, page -> fetch(url + page)));
    }

    private static long fetch(String url) throws IOException {
        try (InputStream body = URI.create(url).toURL().openConnection(java.net.Proxy.NO_PROXY).getInputStream()) {
            return new Checksum().add(body.readAllBytes()).value();
        }
    }

    /** Returns the number of requests served, all of which succeeded. */
    private static long wrk(String url, int seconds) throws IOException, InterruptedException {
        Process wrk = new ProcessBuilder("wrk", "-t1", "-c16", "-d" + seconds + "s", "--timeout", "60s", url + 1)
            .redirectErrorStream(true).start();
        String summary = new String(wrk.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        Matcher count = REQUEST_COUNT.matcher(summary);
        if (wrk.waitFor() != 0 || !count.find() || summary.contains("Non-2xx") || summary.contains("Socket errors")) {
            throw new IOException("wrk reports failures:\n" + summary);
        }
        return Long.parseLong(count.group(1));
    }
}
