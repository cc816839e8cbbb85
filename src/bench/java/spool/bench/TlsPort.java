package spool.bench;

import java.util.List;
import javax.net.ssl.SSLContext;
import spool.harness.Broker;
import spool.harness.Certificate;
import spool.harness.Ports;

/** A second listener on a lone broker, with TLS. Topics are made and checked through the first. */
record TlsPort(int port, SSLContext context) {
    private static final int KB = 1000;

    static final List<Row> ROWS = List.of(
            new Row(
                    "tls-produce",
                    "raw, over TLS: 16 x 1 KB a request, 8 connections, 8 partitions",
                    Row.Method.WARM,
                    Unit.BYTES.figures(1.5, Figure.NO_TARGET, Figure.NO_TARGET),
                    stage -> new RawProduce(stage.withTls(), shape(), Unit.BYTES)),
            new Row(
                    "tls-fetch",
                    "raw fetch, cached, over TLS: 1 MB a request, 8 connections, 8 partitions",
                    Row.Method.WARM,
                    Unit.BYTES.figures(1.5, Figure.NO_TARGET, Figure.NO_TARGET),
                    stage -> new RawFetch(stage.withTls(), shape(), 1 << 20, Unit.BYTES)));

    private static RawProduce.Shape shape() {
        return RawProduce.Shape.spread(8, 8, Batch.random(16, KB));
    }

    /** For a broker that is not yet launched. */
    static TlsPort addTo(Broker broker) {
        var certificate = new Certificate("CN=bench");
        int port = Ports.free();
        certificate.shown().forEach(broker::set);
        broker.set("listeners", broker.setting("listeners") + ",SSL://" + Ports.HOST + ":" + port)
                .set("listener.security.protocol.map", "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SSL:SSL");
        return new TlsPort(port, certificate.clientContext());
    }
}
