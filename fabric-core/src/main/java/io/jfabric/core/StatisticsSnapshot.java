package io.jfabric.core;

import io.jfabric.EndpointStatistics;

/** The one {@link EndpointStatistics}. */
record StatisticsSnapshot(
    long messagesSent,
    long bytesSent,
    long messagesReceived,
    long bytesReceived,
    long remoteAccesses,
    long errors,
    int pendingTransmits,
    int pendingReceives,
    int unexpectedMessages,
    long unexpectedBytes,
    int peers)
    implements EndpointStatistics {

  static StatisticsSnapshot of(CoreEndpoint endpoint) {
    TransmitReports out = endpoint.transmitReports;
    ReceiveReports in = endpoint.receiveReports;
    return new StatisticsSnapshot(
        out.messages,
        out.messageBytes,
        in.messages,
        in.messageBytes,
        out.accesses,
        out.errors + in.errors,
        endpoint.transmitter.pendingCount(),
        endpoint.receives.postedCount(),
        endpoint.credits.storedMessages,
        endpoint.credits.storedBytes,
        endpoint.peers.size());
  }
}
