/** Records a run, and draws it as a web page or a trace. */
@NullMarked
package io.jfabric.tools.picture;

import org.jspecify.annotations.NullMarked;
