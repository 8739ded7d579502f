import { Suspense } from "react";
import { Link, NavLink, Redirect, Route, Switch } from "react-router-dom";
import { useIsFetching } from "@tanstack/react-query";
import { Boundary, Editor, PageList, PageView } from "./components";
import { usePreferences } from "./store";

export function App(): JSX.Element {
  const theme = usePreferences((state) => state.theme);
  const busy = useIsFetching() > 0;
  return (
    <div className={theme} aria-busy={busy}>
      <nav>
        <Link to="/">Handbook</Link>
        <NavLink to="/pages" activeClassName="current">
          All pages
        </NavLink>
        <NavLink to="/pages/welcome">Welcome</NavLink>
      </nav>
      <Boundary>
        <Suspense fallback={<p>Loading</p>}>
          <Switch>
            <Route path="/pages/:slug/edit" component={Editor} />
            <Route path="/pages/:slug">
              <PageView />
            </Route>
            <Route exact path="/pages">
              <PageList />
            </Route>
            <Redirect to="/pages" />
          </Switch>
        </Suspense>
      </Boundary>
    </div>
  );
}
