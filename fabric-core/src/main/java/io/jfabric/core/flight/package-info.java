/** JDK Flight Recorder events. While none is being recorded, each costs one test of a flag. */
@NullMarked
package io.jfabric.core.flight;

import org.jspecify.annotations.NullMarked;
