package io.jfabric.core.completion;

import io.jfabric.core.collect.Pool;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the oldest operation with a context, in constant amortised time. A cancel builds the index;
 * posts then only note their ids, and once they outnumber what was indexed it is thrown away. It
 * holds no context, so it keeps nothing of the application's alive.
 */
public final class CancelIndex<T extends PostedOperation> {
  private static final int LEAST_POSTS = 64;

  private final Pool<T> pool;

  private @Nullable Map<Integer, ArrayDeque<Long>> idsByHash;
  private long[] laterIds = {};
  private int laterCount;
  private int laterIndexed;

  public CancelIndex(Pool<T> pool) {
    this.pool = pool;
  }

  public void posted(T operation) {
    if (idsByHash == null) {
      return;
    }
    if (laterCount < laterIds.length) {
      laterIds[laterCount++] = operation.id();
    } else {
      idsByHash = null;
    }
  }

  public @Nullable T oldest(Object context) {
    ArrayDeque<Long> ids = upToDate().get(System.identityHashCode(context));
    if (ids == null) {
      return null;
    }
    for (Iterator<Long> each = ids.iterator(); each.hasNext(); ) {
      T operation = pool.find(each.next());
      if (operation == null || !operation.isCancellable()) {
        each.remove();
      } else if (operation.context() == context) {
        return operation;
      }
    }
    return null;
  }

  private Map<Integer, ArrayDeque<Long>> upToDate() {
    if (idsByHash == null) {
      idsByHash = new HashMap<>();
      for (T operation : PostedOperation.oldestFirst(pool.select(PostedOperation::isCancellable))) {
        add(idsByHash, operation);
      }
      laterIds = new long[Math.max(LEAST_POSTS, pool.liveCount())];
      laterCount = laterIndexed = 0;
    }
    while (laterIndexed < laterCount) {
      T operation = pool.find(laterIds[laterIndexed++]);
      if (operation != null) {
        add(idsByHash, operation);
      }
    }
    return idsByHash;
  }

  private static void add(Map<Integer, ArrayDeque<Long>> index, PostedOperation operation) {
    index
        .computeIfAbsent(System.identityHashCode(operation.context()), hash -> new ArrayDeque<>(1))
        .add(operation.id());
  }
}
