/**
 * Ranks on other hosts. A remote shell starts an agent on each, and everything else travels over
 * that shell's standard streams: the command, PMI-1 with the job's key, input and output.
 */
@NullMarked
package io.jfabric.launch.remote;

import org.jspecify.annotations.NullMarked;
