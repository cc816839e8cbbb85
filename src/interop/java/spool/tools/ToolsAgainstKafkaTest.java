package spool.tools;

import spool.harness.Cluster;

class ToolsAgainstKafkaTest extends ToolsContract {
    @Override
    Cluster.Builder product() {
        return Cluster.kafka();
    }
}
