package spool.api;

import java.util.List;
import spool.config.BrokerConfig;
import spool.controller.ControllerClient;
import spool.controller.ProducerIds;
import spool.group.GroupCoordinator;
import spool.metadata.MetadataCache;
import spool.net.BufferPool;
import spool.net.Dispatcher;
import spool.protocol.AlterConfigs;
import spool.protocol.AlterUserScramCredentials;
import spool.protocol.ApiVersions;
import spool.protocol.ConsumerGroupDescribe;
import spool.protocol.ConsumerGroupHeartbeat;
import spool.protocol.CreatePartitions;
import spool.protocol.CreateTopics;
import spool.protocol.DeleteGroups;
import spool.protocol.DeleteRecords;
import spool.protocol.DeleteTopics;
import spool.protocol.DescribeCluster;
import spool.protocol.DescribeConfigs;
import spool.protocol.DescribeGroups;
import spool.protocol.DescribeTopicPartitions;
import spool.protocol.DescribeUserScramCredentials;
import spool.protocol.Fetch;
import spool.protocol.FindCoordinator;
import spool.protocol.Heartbeat;
import spool.protocol.IncrementalAlterConfigs;
import spool.protocol.JoinGroup;
import spool.protocol.LeaveGroup;
import spool.protocol.ListConfigResources;
import spool.protocol.ListGroups;
import spool.protocol.ListOffsets;
import spool.protocol.Metadata;
import spool.protocol.OffsetCommit;
import spool.protocol.OffsetDelete;
import spool.protocol.OffsetFetch;
import spool.protocol.OffsetForLeaderEpoch;
import spool.protocol.Produce;
import spool.protocol.ReplicaFetch;
import spool.protocol.ReplicaReport;
import spool.protocol.SyncGroup;
import spool.replica.Replicas;
import spool.replica.Worker;
import spool.runtime.World;
import spool.transaction.BrokerCalls;

/** The requests that a broker serves, and the parts of the node that their handlers use. */
public record BrokerApis(
        World world,
        BrokerConfig config,
        String clusterId,
        List<Worker> workers,
        MetadataCache metadata,
        Replicas replicas,
        ControllerClient controller,
        ProducerIds producerIds,
        BrokerCalls.Route peers,
        BufferPool peersPool) {

    public Dispatcher dispatcher() {
        var table = new ApiTable(workers, world.logger());
        var groups = new GroupCoordinator(world, config, metadata, controller);
        var transactions = new TransactionApis(this, groups);
        table.serve(Produce.API, new ProduceHandler(replicas, transactions.enlistments()));
        table.serve(Fetch.API, new FetchHandler(replicas, workers, config, world));
        table.serve(ListOffsets.API, new ListOffsetsHandler(replicas, world.logger()));
        table.serve(OffsetForLeaderEpoch.API, new OffsetForLeaderEpochHandler(replicas));
        table.serve(DeleteRecords.API, new DeleteRecordsHandler(replicas));

        var replication =
                new ReplicationHandlers(replicas, clusterId, config.listeners().interBrokerName(), peersPool);
        table.serve(ReplicaReport.API, Handler.pipelined(replication::report));
        table.serve(ReplicaFetch.API, Handler.pipelined(replication::fetch));

        table.serve(ApiVersions.API, new ApiVersionsHandler(table, () -> clusterId, config.nodeId()));
        table.serve(Metadata.API, new MetadataHandler(metadata, controller, config, clusterId));
        table.serve(DescribeCluster.API, new DescribeClusterHandler(metadata, clusterId, config.nodeId()));
        table.serve(DescribeTopicPartitions.API, new DescribeTopicPartitionsHandler(metadata, config));
        table.serve(DescribeConfigs.API, new DescribeConfigsHandler(metadata, config));
        table.serve(ListConfigResources.API, new ListConfigResourcesHandler(metadata));
        table.serve(AlterConfigs.API, new AlterConfigsHandler(controller));
        table.serve(IncrementalAlterConfigs.API, new IncrementalAlterConfigsHandler(controller));

        table.serve(CreateTopics.API, new CreateTopicsHandler(controller));
        table.serve(CreatePartitions.API, new CreatePartitionsHandler(controller));
        table.serve(DeleteTopics.API, new DeleteTopicsHandler(controller));
        table.serve(DescribeUserScramCredentials.API, new DescribeUserScramCredentialsHandler(metadata));
        table.serve(AlterUserScramCredentials.API, new AlterUserScramCredentialsHandler(controller));
        NoLoginHandlers.addTo(table);
        new ClusterAdminHandlers(controller).addTo(table);
        serveGroups(table, groups);
        transactions.addTo(table);
        table.serve(
                FindCoordinator.API,
                new FindCoordinatorHandler(metadata, List.of(groups.topic(), transactions.topic())));
        return table;
    }

    private void serveGroups(ApiTable table, GroupCoordinator groups) {
        groups.start(metadata, replicas);

        table.serve(JoinGroup.API, new JoinGroupHandler(groups));
        table.serve(SyncGroup.API, new SyncGroupHandler(groups));
        table.serve(Heartbeat.API, new HeartbeatHandler(groups));
        table.serve(LeaveGroup.API, new LeaveGroupHandler(groups));
        table.serve(ConsumerGroupHeartbeat.API, new ConsumerGroupHeartbeatHandler(groups));
        table.serve(OffsetCommit.API, new OffsetCommitHandler(groups));
        table.serve(OffsetFetch.API, new OffsetFetchHandler(groups));
        table.serve(OffsetDelete.API, new OffsetDeleteHandler(groups));
        table.serve(ListGroups.API, new ListGroupsHandler(groups));
        table.serve(DescribeGroups.API, new DescribeGroupsHandler(groups));
        table.serve(ConsumerGroupDescribe.API, new ConsumerGroupDescribeHandler(groups));
        table.serve(DeleteGroups.API, new DeleteGroupsHandler(groups));
    }
}
