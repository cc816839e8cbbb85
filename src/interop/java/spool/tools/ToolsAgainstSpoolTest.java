package spool.tools;

import spool.harness.Cluster;

class ToolsAgainstSpoolTest extends ToolsContract {
    @Override
    Cluster.Builder product() {
        return Cluster.spool();
    }
}
