package spool.protocol;

/** The part of a request that is the same for every API. The client id may be null. */
public record RequestHeader(int apiKey, int version, int correlationId, String clientId) {
    public static RequestHeader read(WireReader in) {
        return new RequestHeader(in.int16(), in.int16(), in.int32(), in.string(false, true));
    }

    void write(WireWriter out) {
        out.int16(apiKey);
        out.int16(version);
        out.int32(correlationId);
        out.string(clientId, false, true);
    }
}
