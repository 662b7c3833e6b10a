// Elevated humeral head
// definition: The head of the humerus rides high in its socket.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'elevated_humeral_head'})
RETURN f.id AS finding
