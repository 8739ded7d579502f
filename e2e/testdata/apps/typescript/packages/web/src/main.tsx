import { StrictMode } from "react";
import ReactDOM from "react-dom";
import { QueryClientProvider } from "@tanstack/react-query";
import { BrowserRouter } from "react-router-dom";
import { queryClient } from "@web/api";
import { App } from "@web/App";

const tree = (
  <StrictMode>
    <QueryClientProvider client={queryClient} contextSharing>
      <BrowserRouter basename="/handbook">
        <App />
      </BrowserRouter>
    </QueryClientProvider>
  </StrictMode>
);

ReactDOM.render(tree, document.getElementById("root"));
