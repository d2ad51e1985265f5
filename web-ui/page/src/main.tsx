import { render } from "preact";
import { connect } from "./api/live";
import { App } from "./shell/App";
import "./style/index.css";

connect();
render(<App />, document.body);
