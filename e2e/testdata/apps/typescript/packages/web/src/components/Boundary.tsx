import React from "react";
import { createPortal } from "react-dom";

interface Props {
  children: React.ReactNode;
}

const Toast: React.VFC<{ text: string }> = (props) => createPortal(<aside>{props.text}</aside>, document.body);

export class Boundary extends React.Component<Props, { failure?: string }> {
  state: { failure?: string } = {};
  private readonly retry = React.createRef<HTMLButtonElement>();

  componentDidCatch(error: Error, info: React.ErrorInfo): void {
    console.error(info.componentStack);
    this.setState({ failure: error.message }, () => this.retry.current?.focus());
  }

  render(): React.ReactNode {
    if (!this.state.failure) return this.props.children;
    return (
      <>
        <Toast text={this.state.failure} />
        <button ref={this.retry} onClick={() => this.setState({ failure: undefined })}>
          Try again
        </button>
      </>
    );
  }
}
