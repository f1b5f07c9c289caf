/**
 * The plugin for a stock ResourceManager. Its configuration names {@link schedmetrics.yarn.Monitor}, and may name
 * {@link schedmetrics.yarn.AskListener}.
 */
package schedmetrics.yarn;
