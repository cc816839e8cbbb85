package spool.interop;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import spool.harness.Checkout;
import spool.harness.Io;
import spool.protocol.Api;

/** Finds the APIs by their schema files, so that the tests which walk them all cover a new one unasked. */
public final class Schemas {
    private static final Pattern API_LINE = Pattern.compile("^api (\\w+) ", Pattern.MULTILINE);

    /** Keys from here on are Spool's own, for use between its nodes. */
    private static final int FIRST_PRIVATE_KEY = 1000;

    private Schemas() {}

    /** The APIs that Kafka has too, in the order of their keys. */
    public static List<Api<?, ?>> kafkaApis() {
        List<Api<?, ?>> apis = allApis();
        apis.removeIf(api -> api.key() >= FIRST_PRIVATE_KEY);
        return apis;
    }

    public static List<Api<?, ?>> allApis() {
        Path root = Checkout.root().resolve("src/main/schema");
        var apis = new ArrayList<Api<?, ?>>();
        try (Stream<Path> files = Io.unchecked(() -> Files.walk(root))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Matcher line = API_LINE.matcher(Io.unchecked(() -> Files.readString(file)));
                String packageName =
                        root.relativize(file.getParent()).toString().replace('/', '.');
                if (line.find()) apis.add((Api<?, ?>) constant(packageName + "." + line.group(1), "API"));
            }
        }
        apis.sort(Comparator.comparingInt(Api::key));
        return apis;
    }

    /** The value of a generated class's {@code API} or {@code DEFAULT}. */
    public static Object constant(String className, String name) {
        try {
            return Class.forName(className).getField(name).get(null);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
