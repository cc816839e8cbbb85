package spool.api;

import spool.protocol.ApiException;
import spool.protocol.ByTopic;
import spool.protocol.DescribeTransactions.Description;
import spool.protocol.DescribeTransactions.Request;
import spool.protocol.DescribeTransactions.Response;
import spool.protocol.DescribeTransactions.Topic;
import spool.protocol.ErrorCode;
import spool.transaction.Transaction;
import spool.transaction.TransactionCoordinator;
import spool.transaction.TransactionShard;

/** DescribeTransactions (key 65): each id's producer, and how far its latest transaction has come. */
final class DescribeTransactionsHandler extends TransactionHandler<Request, Response> {
    DescribeTransactionsHandler(TransactionCoordinator transactions) {
        super(transactions);
    }

    @Override
    public void handle(Request request, Call<Response> call) {
        transactions.askEach(
                request.transactionalIds(),
                name -> name,
                DescribeTransactionsHandler::describe,
                (name, error) -> Description.DEFAULT
                        .withTransactionalId(name)
                        .withErrorCode(name.isEmpty() ? ErrorCode.INVALID_REQUEST : error.code()),
                descriptions -> call.reply(new Response(0, descriptions)));
    }

    private static Description describe(TransactionShard shard, String name) {
        Transaction found = shard.find(name);
        if (found == null) throw new ApiException(ErrorCode.TRANSACTIONAL_ID_NOT_FOUND, null);
        return new Description(
                ErrorCode.NONE,
                name,
                found.state().label(),
                found.timeoutMs(),
                found.startedWallMs(),
                found.producer().id(),
                found.producer().epoch(),
                ByTopic.entries(found.partitions(), Topic::new));
    }
}
