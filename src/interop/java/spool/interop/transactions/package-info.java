/** Transactions from outside: raw requests, the tools, and applications that are killed while a broker is. */
package spool.interop.transactions;
