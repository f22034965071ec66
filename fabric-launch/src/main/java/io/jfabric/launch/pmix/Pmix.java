package io.jfabric.launch.pmix;

import io.jfabric.launch.rank.LauncherConnection;
import io.jfabric.launch.rank.ProcessManager;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A launcher that speaks PMIx. */
public final class Pmix implements ProcessManager {
  private static final int ABORT = 1;
  private static final int COMMIT = 2;
  private static final int FENCE = 3;
  private static final int GET = 4;
  private static final int FINALIZE = 5;

  private static final int GLOBAL_SCOPE = 3;
  private static final int EVERY_RANK = 0xFFFFFFFE;
  private static final String JOB_SIZE = "pmix.job.size";
  private static final String KEY_PREFIX = "jfabric1-";

  /** The second answer is in our dialect: see {@link Reply#isInOurDialect}. */
  private static final int GET_ATTEMPTS = 3;

  private final LauncherConnection connection;
  private final PmixClient client;
  private final String namespace;
  private final int rank;
  private final int size;
  private final boolean leavesTogether;
  private final Map<String, String> uncommitted = new LinkedHashMap<>();

  /** A get brings all of a rank's values, and no two ranks put the same key. */
  private final Map<String, String> known = new ConcurrentHashMap<>();

  /**
   * @param leavesTogether whether the ranks wait for each other before they finalize; the same for
   *     all
   */
  public Pmix(LauncherConnection connection, String namespace, int rank, boolean leavesTogether)
      throws IOException {
    this.leavesTogether = leavesTogether;
    this.connection = connection;
    this.namespace = namespace;
    this.rank = rank;
    client = new PmixClient(connection, namespace, rank);
    size = get(EVERY_RANK, JOB_SIZE).number(JOB_SIZE);
  }

  @Override
  public int rank() {
    return rank;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public synchronized void put(String key, String value) {
    uncommitted.put(KEY_PREFIX + key, value);
    known.put(KEY_PREFIX + key, value);
  }

  @Override
  public @Nullable String find(int owner, String key) {
    String fullKey = KEY_PREFIX + key;
    if (owner != rank && !known.containsKey(fullKey)) {
      known.putAll(get(owner, fullKey).values(owner));
    }
    return known.get(fullKey);
  }

  @Override
  public boolean answersForAbsentKeys() {
    return false;
  }

  /** Every fence collects data, since all ranks must agree on that. */
  @Override
  public CompletableFuture<?> enterBarrier() {
    commit();
    Packer fence = request(FENCE);
    fence.item().size(1).item().string(namespace).int32(EVERY_RANK);
    fence.item().size(1).item().string("pmix.collect").int32(0).int16(DataType.BOOL).int8(1);
    return client.send(fence).thenApply(body -> new Reply(body, "fence").expectSuccess());
  }

  @Override
  public void abort(int status, String reason) {
    var _ = client.send(request(ABORT).item().int32(status).item().string(reason).item().size(0));
  }

  @Override
  public void leave() {
    if (leavesTogether) {
      awaitOthersLeaving();
    }
    client.call(request(FINALIZE), "finalize");
  }

  @Override
  public LauncherConnection connection() {
    return connection;
  }

  /**
   * A fence that lists every rank, which a server keeps apart from a barrier's. It does not warn,
   * since the others may work for any time, and warn for themselves if they are stuck.
   */
  private void awaitOthersLeaving() {
    Packer fence = request(FENCE).item().size(size).int32(size);
    for (int each = 0; each < size; each++) {
      fence.string(namespace).int32(each);
    }
    var _ = client.send(fence.item().size(0)).exceptionally(_ -> new byte[0]).join();
  }

  private synchronized void commit() {
    if (uncommitted.isEmpty()) {
      return;
    }
    Packer pairs = new Packer();
    uncommitted.forEach(
        (key, value) -> pairs.item().string(key).int16(DataType.STRING).string(value));
    uncommitted.clear();
    Packer commit = request(COMMIT).item().int8(GLOBAL_SCOPE);
    client.call(commit.item().int8(PmixClient.NON_DESCRIBED).blob(pairs.toBytes()), "commit");
  }

  private Reply get(int owner, String key) {
    Packer get =
        request(GET).item().string(namespace).item().int32(owner).item().size(0).item().string(key);
    for (int attempt = 1; ; attempt++) {
      Reply reply = client.call(get, "get of " + key);
      if (reply.isInOurDialect()) {
        return reply;
      } else if (attempt == GET_ATTEMPTS) {
        throw reply.malformed("the reply was not in the dialect v21, " + attempt + " times");
      }
    }
  }

  private static Packer request(int command) {
    return new Packer().item().int8(command);
  }
}
