/** Shows a registry's YARN view through Hadoop's metrics2, so a ResourceManager's MBeans and sinks keep their names. */
package schedmetrics.hadoop;
