/**
 * The codecs that a batch's records may be compressed with.
 *
 * <p><b>Owns:</b> turning bytes into fewer bytes and back. It knows nothing of batches. gzip is the JDK's. snappy, lz4
 * and zstd are three ways to write down one idea: data is a list of <i>sequences</i>, each some <i>literals</i> to copy
 * from the input and then a <i>match</i>, which repeats output from some <i>distance</i> back. So their encoders share
 * one {@code MatchFinder}, and their decoders the copies in {@code Bytes}. snappy and lz4 spell a sequence in whole
 * bytes. zstd gives literals a Huffman code, and the three numbers of a sequence a finite state entropy (FSE) code.
 *
 * <p><b>Threads:</b> a {@link spool.compress.Compression} reuses its buffers and tables, so each thread has its own.
 *
 * <p><b>Promises:</b> any input ends in a result or a {@link spool.compress.DecompressionException}, within the memory
 * that the caller allows. Buffers grow with what is decoded, never with a size that the input claims. A result holds
 * nothing from an earlier call. What Kafka's Java consumer could not read is refused, since once stored it would stop
 * every such consumer of its partition.
 *
 * <p><b>Read first:</b> {@link spool.compress.Compression}, then {@code SnappyDecoder}, {@code Lz4Decoder} and
 * {@code ZstdDecoder}, in that order. The {@code decode-*} rows of the benchmark justify the shape of their loops.
 *
 * <p><b>In Kafka:</b> {@code org.apache.kafka.common.compress}, which wraps native libraries.
 */
package spool.compress;
