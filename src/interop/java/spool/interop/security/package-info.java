/** TLS and SASL, with other people's clients and our own tools. Every certificate is made when the tests run. */
package spool.interop.security;
