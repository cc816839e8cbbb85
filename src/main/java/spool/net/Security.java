package spool.net;

import java.util.function.Consumer;

/**
 * What the calling side does to a connection before its first request.
 *
 * @param tls null for plain text
 * @param login null for none
 * @param onRefused null, or else hears why, whenever a connection ends because one side did not believe the other
 */
public record Security(Tls tls, Login login, Consumer<String> onRefused) {
    public static final Security NONE = new Security(null, null, null);
}
