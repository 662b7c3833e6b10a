// Other internal postsurgical material
// definition: Clips, staples, sutures, stents, valves or other material left by an operation.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'surgical_material'})
RETURN f.id AS finding
