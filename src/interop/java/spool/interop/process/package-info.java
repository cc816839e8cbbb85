/**
 * The broker as its operator meets it: how it is built, starts, refuses to start, stops, dies and comes back.
 *
 * <p>{@code kill -9} leaves the page cache alone, so nothing here shows that a write was flushed. The simulator does.
 *
 * <p><b>Read first:</b> {@code CrashTest}.
 */
package spool.interop.process;
