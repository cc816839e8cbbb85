/**
 * The codecs against the native libraries that Kafka's clients use: both ways, on damaged input, and through a broker.
 * A round trip through our own code alone would hide a mistake that its two halves share.
 */
package spool.interop.codecs;
