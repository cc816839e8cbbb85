/**
 * Logs users in with PLAIN or SCRAM, as the server and as the client.
 *
 * <p><b>Owns:</b> the mechanisms, the order of a login's requests, how long a login lasts, and the JAAS syntax in which
 * Kafka's settings name users. SCRAM's users are kept by {@code metadata}, and TLS is {@code net}'s.
 *
 * <p><b>Threads:</b> a login runs on its connection's reactor. The server's part is a few hashes, since the costly
 * salting was done when the password was set.
 *
 * <p><b>Promises:</b> nothing but ApiVersions passes before a proof has been checked. Secrets are compared in constant
 * time, and are in no message. An unknown user and a wrong password look the same to the caller.
 *
 * <p><b>Read first:</b> {@code SaslGate}, then {@code ScramServer}.
 *
 * <p><b>In Kafka:</b> {@code SaslServerAuthenticator} and {@code ScramSaslServer}, which go through JAAS and load the
 * classes that the settings name. Spool loads none.
 */
package spool.sasl;
