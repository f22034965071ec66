package io.jfabric.tools.live;

import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GcInfo;
import io.jfabric.tools.profile.RankRecorder;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.TimeUnit;
import javax.management.ListenerNotFoundException;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.NotificationListener;
import javax.management.openmbean.CompositeData;

/** Tells a recorder when the garbage collector has stopped this JVM, to the millisecond. */
final class CollectorPauses implements NotificationListener {
  private final RankRecorder recorder;

  /**
   * When the collector's clock began. The JVM does not say, but it was no later than the JVM's own
   * start is reported to be, and a pause cannot have ended after its notification.
   */
  private long originNanos = Long.MAX_VALUE;

  CollectorPauses(RankRecorder recorder) {
    this.recorder = recorder;
  }

  void start() {
    var runtime = ManagementFactory.getRuntimeMXBean();
    synchronized (this) {
      long sinceStartMillis = System.currentTimeMillis() - runtime.getStartTime();
      originNanos = System.nanoTime() - TimeUnit.MILLISECONDS.toNanos(sinceStartMillis);
    }
    for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      // The cycles of ZGC and Shenandoah run beside the program.
      if (collector instanceof NotificationEmitter emitter
          && !collector.getName().endsWith("Cycles")) {
        emitter.addNotificationListener(this, null, null);
      }
    }
  }

  void stop() {
    for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      try {
        ((NotificationEmitter) collector).removeNotificationListener(this);
      } catch (ListenerNotFoundException _) {
        // It makes no pauses.
      }
    }
  }

  @Override
  public synchronized void handleNotification(Notification notification, Object unused) {
    long nowNanos = System.nanoTime();
    var collection =
        GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData());
    GcInfo pause = collection.getGcInfo();
    long endNanos = TimeUnit.MILLISECONDS.toNanos(pause.getEndTime());
    originNanos = Math.min(originNanos, nowNanos - endNanos);
    recorder.collectorPaused(
        collection.getGcName() + " (" + collection.getGcCause() + ")",
        originNanos + TimeUnit.MILLISECONDS.toNanos(pause.getStartTime()),
        originNanos + endNanos);
  }
}
