package io.jfabric.tools.profile;

import io.jfabric.Address;
import io.jfabric.tools.watch.Site;
import java.util.HashMap;
import java.util.Map;

/** Finds the entries of a log's tables by their keys, and bounds those tables. Not thread-safe. */
final class LogWriter {
  private static final int MAX_NAMES = 4096;
  private static final int MAX_NAME_CHARS = 160;
  private static final int MAX_REGIONS = 1024;
  private static final int MAX_PEERS = 1 << 17;

  final RankLog log;
  private final Map<String, Integer> names = new HashMap<>();
  private final Map<Callers.Caller, Row> calls = new HashMap<>();
  private final Map<String, Row> regions = new HashMap<>(0);
  private final Map<Address, PeerSums> peers = new HashMap<>();
  private final Map<String, PeerSums> peersByText = new HashMap<>();

  LogWriter(RankLog log) {
    this.log = log;
  }

  /** The index of a name, or of the one that stands for all that found no room. */
  int name(String text) {
    String brief = brief(text);
    if (names.size() < MAX_NAMES && names.putIfAbsent(brief, log.names.size()) == null) {
      log.names.add(brief);
    }
    return names.getOrDefault(brief, 0);
  }

  Row row(Callers.Caller caller) {
    return calls.computeIfAbsent(caller, _ -> add(caller.call(), Site.textOf(caller.frame())));
  }

  Row region(String name) {
    boolean hasRoom = regions.size() < MAX_REGIONS || regions.containsKey(name);
    return regions.computeIfAbsent(hasRoom ? name : "(other regions)", key -> add(brief(key), ""));
  }

  PeerSums peer(Address address) {
    PeerSums known = peers.get(address);
    if (known != null) {
      return known;
    }
    boolean hasRoom = peers.size() < MAX_PEERS;
    PeerSums peer =
        peersByText.computeIfAbsent(
            hasRoom ? address.toString() : "",
            text -> {
              log.peers.add(new PeerSums(text, log.peers.size()));
              return log.peers.getLast();
            });
    if (hasRoom) {
      peers.put(address, peer);
    }
    return peer;
  }

  private Row add(String name, String site) {
    log.rows.add(new Row(name, site, log.rows.size()));
    return log.rows.getLast();
  }

  private static String brief(String text) {
    return text.length() > MAX_NAME_CHARS ? text.substring(0, MAX_NAME_CHARS) + "..." : text;
  }
}
