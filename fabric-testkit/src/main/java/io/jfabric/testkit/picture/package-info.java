/** Records a simulated run, and draws it as a web page or a trace. */
@NullMarked
package io.jfabric.testkit.picture;

import org.jspecify.annotations.NullMarked;
