package spool.sasl;

import spool.net.AuthenticationException;
import spool.net.Exchange;
import spool.net.Gate;
import spool.net.Principal;
import spool.protocol.Api;
import spool.protocol.ApiVersions;
import spool.protocol.ErrorCode;
import spool.protocol.MalformedMessageException;
import spool.protocol.RequestHeader;
import spool.protocol.SaslAuthenticate;
import spool.protocol.SaslHandshake;

/**
 * One connection's login: SaslHandshake chooses a mechanism, and its tokens follow, in SaslAuthenticate requests or,
 * after version 0 of the handshake, bare. A later handshake renews the login (KIP-368). Any misstep closes the
 * connection.
 */
final class SaslGate implements Gate {
    private final SaslServer server;
    private Mechanism mechanism;
    private Verifier verifier; // Null unless a login is under way.
    private boolean tokensAreBare;
    private Principal principal; // Null until the first login.
    private long expiresAtMs = Long.MAX_VALUE;
    private boolean hasFailed;

    SaslGate(SaslServer server) {
        this.server = server;
    }

    @Override
    public boolean expectsBareToken() {
        return verifier != null && tokensAreBare;
    }

    @Override
    public boolean admits(Exchange exchange) {
        if (mayPass(exchange)) return true;
        try {
            if (hasFailed) {
                exchange.answerByClosing("its login has failed");
            } else if (expectsBareToken()) {
                onBareToken(exchange);
            } else if (is(SaslHandshake.API, exchange)) {
                onHandshake(exchange);
            } else if (is(SaslAuthenticate.API, exchange)) {
                onAuthenticate(exchange);
            } else {
                exchange.answerByClosing(whyNot(exchange.header()));
            }
        } catch (MalformedMessageException e) {
            exchange.answerByClosing("its login is malformed");
        } finally {
            exchange.frame().release();
        }
        return false;
    }

    private boolean mayPass(Exchange exchange) {
        int key = exchange.header().apiKey();
        if (verifier != null || key == SaslHandshake.API.key() || key == SaslAuthenticate.API.key()) return false;
        // What counts is when a request came, and not how long it then waited behind a parked fetch.
        return principal == null ? key == ApiVersions.API.key() : exchange.arrivedAtMs() <= expiresAtMs;
    }

    private static boolean is(Api<?, ?> api, Exchange exchange) {
        return exchange.header().apiKey() == api.key()
                && api.hasVersion(exchange.header().version());
    }

    private String whyNot(RequestHeader header) {
        if (principal != null && verifier == null) return "the login of " + principal + " has expired";
        return "it sent API key " + header.apiKey() + " without logging in; this listener requires SASL, with one of "
                + server.mechanismNames();
    }

    private void onHandshake(Exchange exchange) {
        int version = exchange.header().version();
        Mechanism asked =
                Mechanism.named(exchange.readRequest(SaslHandshake.API).mechanism());
        ErrorCode error = handshakeError(asked, version);
        var response = new SaslHandshake.Response(error, server.mechanismNames());
        if (error == ErrorCode.NONE) {
            mechanism = asked;
            verifier = server.newVerifier(asked);
            tokensAreBare = version == 0;
        } else {
            exchange.closeAfterAnswer("its SaslHandshake was refused with " + error + "; the mechanisms here are "
                    + server.mechanismNames());
        }
        exchange.answer(SaslHandshake.API, version, response);
    }

    private ErrorCode handshakeError(Mechanism asked, int version) {
        if (verifier != null || (principal != null && version == 0)) return ErrorCode.ILLEGAL_SASL_STATE;
        boolean isOffered = principal == null ? server.offers(asked) : asked == mechanism;
        return isOffered ? ErrorCode.NONE : ErrorCode.UNSUPPORTED_SASL_MECHANISM;
    }

    private void onAuthenticate(Exchange exchange) {
        byte[] token = exchange.readRequest(SaslAuthenticate.API).authBytes();
        var response = SaslAuthenticate.Response.DEFAULT.withErrorMessage(null);
        if (verifier == null) {
            exchange.closeAfterAnswer("it sent SaslAuthenticate before SaslHandshake");
            answer(
                    exchange,
                    response.withErrorCode(ErrorCode.ILLEGAL_SASL_STATE).withErrorMessage("SaslHandshake comes first"));
            return;
        }
        try {
            byte[] challenge = evaluate(token, exchange);
            long lifetimeMs = verifier == null ? server.lifetimeMs(mechanism) : 0;
            answer(exchange, response.withAuthBytes(challenge).withSessionLifetimeMs(lifetimeMs));
        } catch (AuthenticationException e) {
            var refusal = response.withErrorCode(ErrorCode.SASL_AUTHENTICATION_FAILED)
                    .withErrorMessage("Authentication failed: " + e.getMessage());
            refuse(exchange, e, () -> answer(exchange, refusal));
        }
    }

    private static void answer(Exchange exchange, SaslAuthenticate.Response response) {
        exchange.answer(SaslAuthenticate.API, exchange.header().version(), response);
    }

    private void onBareToken(Exchange exchange) {
        try {
            exchange.answerBare(evaluate(exchange.bareToken(), exchange));
        } catch (AuthenticationException e) {
            refuse(exchange, e, exchange::answerWithNothing); // This framing has no way to say why.
        }
    }

    private byte[] evaluate(byte[] token, Exchange exchange) throws AuthenticationException {
        byte[] challenge = verifier.evaluate(token);
        Principal proved = verifier.principal();
        if (proved == null) return challenge;
        if (principal != null && !principal.equals(proved)) {
            throw new AuthenticationException("a connection can't change its user");
        }
        principal = proved;
        verifier = null;
        long lifetimeMs = Math.min(server.lifetimeMs(mechanism), Long.MAX_VALUE / 2);
        if (lifetimeMs > 0) expiresAtMs = exchange.reactor().nowMs() + lifetimeMs;
        exchange.logIn(proved);
        return challenge;
    }

    /** Nothing else on the connection starts before this answer, and the wait slows down guessing. */
    private void refuse(Exchange exchange, AuthenticationException failure, Runnable answer) {
        hasFailed = true;
        exchange.closeAfterAnswer("its login with " + mechanism + " failed: " + failure.getMessage());
        exchange.reactor().schedule(server.failureDelayMs(), answer);
    }
}
