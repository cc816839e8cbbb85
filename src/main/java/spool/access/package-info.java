/**
 * Decides what a caller may do, and how fast.
 *
 * <p><b>Owns:</b> the meaning of ACLs and quotas, remembered verdicts, and what each client has used. The ACLs and
 * quotas themselves are in the metadata image, and what each request requires is in {@code api}.
 *
 * <p><b>Threads:</b> any. Verdicts come from an immutable image, and usage is one atomic number for each quota.
 *
 * <p><b>Promises:</b> a denial beats any permission; nobody but a super user is allowed anything until the ACLs are
 * loaded; a change applies to the next check on connections that are open; and a check costs the same however many ACLs
 * there are.
 *
 * <p><b>Read first:</b> {@link Rights}, then {@link AclIndex}, then {@link Quotas}. {@code AclIndexTest} holds the
 * index to the plain reading of the rules.
 *
 * <p><b>In Kafka:</b> {@code StandardAuthorizer} and {@code ClientQuotaManager}.
 */
package spool.access;
