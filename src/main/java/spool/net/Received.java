package spool.net;

import spool.protocol.Message;

/** A response. Any batches in it last until the callback returns, unless the frame is retained. */
public record Received<R extends Message>(R response, int version, Frame frame) {}
