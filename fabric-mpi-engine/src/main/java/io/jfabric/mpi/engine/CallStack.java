package io.jfabric.mpi.engine;

import org.jspecify.annotations.Nullable;

/**
 * The stack of a thread's present MPI call, for checks that may later name its line. Taking one
 * costs more than the call, so the checks of one call share it.
 */
public final class CallStack {
  private static final ThreadLocal<CallStack> OF_THREAD = ThreadLocal.withInitial(CallStack::new);

  private boolean inCall;
  private @Nullable Throwable shared;

  private CallStack() {}

  public static Throwable current() {
    CallStack own = OF_THREAD.get();
    Throwable stack = own.shared != null ? own.shared : new Throwable();
    own.shared = own.inCall ? stack : null;
    return stack;
  }

  /** A call begins or ends. */
  static void reset(boolean inCall) {
    CallStack own = OF_THREAD.get();
    own.inCall = inCall;
    own.shared = null;
  }
}
