/**
 * What the cluster has decided: its brokers, topics and partitions.
 *
 * <p><b>Owns:</b> the records of the metadata log (generated from {@code MetadataRecord.schema}), and the immutable
 * {@link spool.metadata.MetadataImage} that replaying them gives.
 *
 * <p><b>Threads:</b> the quorum's reactor replays records and publishes each new image. Any thread may read one.
 *
 * <p><b>Promises:</b> the controller, every broker and a restart all build their state with the one
 * {@link spool.metadata.Replay}, so they can't disagree about what a record means.
 *
 * <p><b>In Kafka:</b> {@code MetadataImage}, {@code MetadataDelta} and {@code MetadataLoader}.
 */
package spool.metadata;
